import streamlit as st

from rldm.ui import simulation

st.title("Simulation")
st.write(
    "Invent learners whose levels are known, let them sit an invented test, and see how much of "
    "the truth comes back. The paper did this with 20,000 learners, 100 times."
)
protocol = simulation.protocol()
if study := simulation.run(protocol):
    simulation.summary(protocol, study)
    simulation.charts(study)
    simulation.one_cohort(protocol)
