"""What is said of a course: its title, its quizzes and its dates."""

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.course import Course
from rldm.model.recognition import possible_twins
from rldm.words import counted, day, listed, say


def quiz_name(course: Course, at: int, hide_names: bool = False, dated: bool = True) -> str:
    """A title starts as a file's name, which may be anyone's, so it is hidden with names."""
    quiz, number = course.quizzes[at], say("report.hidden_quiz", number=at + 1)
    title = number if hide_names and not quiz.follow_up else quiz.title or number
    return say("course.dated", title=title, date=day(quiz.date)) if quiz.date and dated else title


def occasion_name(view: TeacherView, occasion: int, form: str = "long") -> str:
    """Its date, or else its quiz."""
    quiz, date, _ = view.occasions[occasion]
    if date:
        return day(date, form)
    if form == "short":
        return say("report.hidden_quiz", number=quiz + 1)
    return say("course.quoted", title=quiz_name(view.course, quiz, view.hide_names))


def shown_title(view: TeacherView) -> str:
    """The course's, with the part of it that the view speaks of."""
    course = view.course
    title = say("report.hidden_title") if view.hide_names else course.title
    return " · ".join(filter(None, [title, scope(view)]))


def scope(view: TeacherView) -> str:
    """Empty for a course of one quiz."""
    course, (*earlier, last) = view.course, view.course.counting
    if len(course.quizzes) == 1:
        return ""
    if not earlier:
        return say("course.alone", quiz=quiz_name(course, last, view.hide_names))
    date = course.quizzes[last].date or view.occasions[-1].date
    return say("course.as_of", date=day(date)) if date else ""


def basis(view: TeacherView, learner: int | None = None) -> str:
    """What a report rests on."""
    askings = view.diagnosis.evidence
    answered = askings.answers[slice(None) if learner is None else [learner]] >= 0
    sat = set(askings.quiz[answered.any(axis=0)].tolist())
    if len(view.occasions) == 1 and len(sat) <= 1:
        return say("report.one_day")
    quizzes = counted(len(sat), "quiz")
    if learner is None:
        return say("report.class_basis", quizzes=quizzes)
    return say("report.basis", answers=counted(int(answered.sum()), "answer"), quizzes=quizzes)


def twins(course: Course) -> list[str]:
    roster = course.roster
    return [
        say("course.twins", names=listed([roster.labels[roster.row[id_]] for id_ in ids]))
        for ids in possible_twins(course)
    ]
