import streamlit as st

from rldm.ui.session import opening
from rldm.ui.start import saved_work, uploads

st.title("What has each learner shown?")
st.write(
    "Bring a quiz's results. rldm says which level of thinking each learner has shown on each "
    "concept, how sure that is, and what to teach next."
)
opening.samples()
saved = st.container()
st.subheader("Bring your own")
if not uploads.form():  # the list gives way, so that a file's preview is in sight
    with saved:
        saved_work.show()
