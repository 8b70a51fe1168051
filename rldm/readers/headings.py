"""The headings and row labels that people and tools use, as `bare` text, the surest first."""

from rldm.model.text import bare


def _words(words: str) -> tuple[str, ...]:
    return tuple(bare(word) for word in words.split(","))


IDS = _words(
    "learner, learner id, sis id, sis user id, id number, id-nummer, sid, external id, custom id,"
    "student id, student number, student no, pupil id, candidate number, candidate no,"
    "admission number, roll no, roll number, matrikelnummer, user id, person id, examinee id,"
    "org defined id, registration number, registration nr, zipgrade id, id, username, login, "
    "player, person, examinee, subject id, respondent"
)
EMAILS = _words("email, email address, e-mail-adresse, adresse de courriel, correo electrónico")
NAMES = _words(
    "name, full name, student name, learner name, pupil name, your name, what is your name,"
    "student, pupil, candidate, child, first and last name, schüler, élève, alumno, player"
)
FIRST_NAMES = _words("first name, first, given name, forename, vorname, prénom, nombre, voornaam")
LAST_NAMES = _words(
    "last name, surname, last, family name, nachname, nom, nom de famille, apellido, apellidos,"
    "apellido(s), achternaam"
)
ANY_NAME = *NAMES, *FIRST_NAMES, *LAST_NAMES
WHO = *IDS, *EMAILS, *ANY_NAME
CLASSES = _words(
    "class, class name, your class, cohort, section names, section, sections, quiz class, group,"
    "groups, form, period, homeroom, set, klasse, classe, clase, grupo"
)
SCHOOLS = _words("school, school name, campus, building, site, schule, école, escuela, escola")
TEACHERS = _words("teacher, teacher name, class teacher, instructor, lehrer, enseignant, profesor")
LANGUAGES = _words(
    "language, home language, family language, report language, lang, idioma, langue"
)
COUNTERS = _words("no, nr, number, num, row, index, s/n, sl no")
ATTEMPTS = _words("attempt, attempt number, attempt no, versuch")
TIMES = _words(
    "order id, timestamp, started, started on, start time, submitted, submission time,"
    "completion time, completed, date, time, datetime, begonnen, zeitstempel, horodateur"
)
STATES = _words("state, status, état, estado")
UNFINISHED = _words(
    "never submitted, in progress, overdue, not started, abandoned, incomplete, nie abgegeben,"
    "in bearbeitung, überfällig, jamais remis, en cours, nunca presentó, en curso"
)
SUMS = _words(
    "total, total score, total marks, total points, overall score, earned points, earned pts, sum,"
    "score, mark, marks, points, percent, percentage, percent correct, percent score, pct,"
    "raw score, n correct, num correct, number correct, correct answers, summe, gesamt"
)
TOTALS = (
    *SUMS,
    *_words(
        "subtotal, grade, prop, proportion, average, mean, rank, result, correct, incorrect, out "
        "of, note"
    ),
)
PERSONAL = _words(
    "comment, comments, notes, remarks, feedback, gender, sex, age, date of birth, dob, teacher,"
    "school, year, present, absent, attendance, duration, time taken"
)
NOT_QUESTIONS = frozenset(
    (*WHO, *CLASSES, *COUNTERS, *ATTEMPTS, *TIMES, *STATES, *TOTALS, *PERSONAL, *SCHOOLS, *TEACHERS)
)

ITEMS = _words(
    "item, item id, question id, question identifier, problem id, exercise id, item name, item no, "
    "item number,"
    "question no, question number, question, q, problem, exercise, task, frage, aufgabe"
)
CONCEPTS = _words("concept, skill, attribute, topic, kc, knowledge component, standard")
LEVELS = _words(
    "level, bloom, bloom level, blooms level, cognitive level, required level, rating, dok,"
    "dok level, solo level"
)

_SUMMARIES = [
    "average", "averages", "avg", "mean", "median", "total", "totals", "sum", "percent",
    "percentage", "%", "facility", "difficulty", "sd", "std dev", "standard deviation", "count",
    "minimum", "number", "durchschnitt", "mittelwert", "gesamtdurchschnitt", "summe", "moyenne",
    "promedio",
]  # fmt: skip
# Row labels are many, so these are compared in lower case only.
SUMMARY_ROWS = frozenset(
    f"{before}{word}{after}"
    for before in ("", "class ", "overall ", "group ", "question ", "item ", "grand ")
    for word in _SUMMARIES
    for after in ("", " score", " mark", " correct", " right", " %")
)
FULL_MARKS_ROWS = frozenset({
    "points possible", "possible points", "points", "max points", "max marks", "max mark",
    "max score", "maximum", "maximum marks", "maximum points", "maximum score", "out of",
    "full marks", "marks available", "weight", "pts", "marks", "possible", "max",
})  # fmt: skip
KEY_ROWS = frozenset({
    "key", "answer key", "answer", "answers", "correct answer", "correct answers", "right answer",
    "correct response", "mark scheme", "solution", "solutions", "correct",
    "clave", "respuestas", "corrigé", "lösung", "lösungen", "sleutel", "gabarito", "facit", "fasit",
})  # fmt: skip
ABOUT_ROWS = frozenset(
    {
        "target",
        "topic",
        "concept",
        "skill",
        "standard",
        "objective",
        "level",
        "bloom",
        "category",
        "type",
        "question type",
    }
)
