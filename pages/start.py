import streamlit as st

from rldm.ui import opening, uploads

st.title("What has each learner shown?")
st.write(
    "Bring a quiz's results. rldm says which level of thinking each learner has shown on each "
    "concept, how sure that is, and what to teach next."
)
opening.samples()
st.subheader("Or bring your own")
uploads.form()
