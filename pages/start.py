import streamlit as st

from rldm.ui.session import opening
from rldm.ui.start import quizzes, saved_work, uploads

st.title("What has each learner shown?")
is_new = not (opening.is_own_course() or saved_work.has_own())
if is_new:
    st.write(
        "Bring a quiz's results. rldm says which level of thinking each learner has shown on each "
        "concept, how sure that is, and what to teach next."
    )
    opening.samples()
above = st.container()
if not uploads.form():  # the lists give way, so that a file's preview is in sight
    quizzes.show()
    with st.container() if opening.is_own_course() else above:
        saved_work.show()
    if not is_new:
        opening.samples(primary=False)
