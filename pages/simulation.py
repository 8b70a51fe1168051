import streamlit as st

from rldm.ui import simulation_view

st.title("Simulation")
st.write(
    "Invent learners whose levels are known, let them sit an invented test, and see how much of "
    "the truth comes back. The paper did this with 20,000 learners, 100 times."
)
protocol = simulation_view.protocol()
if study := simulation_view.run(protocol):
    simulation_view.summary(protocol, study)
    simulation_view.charts(study)
    simulation_view.one_class(protocol)
