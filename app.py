"""The dashboard: a list of its pages."""

import streamlit as st

from rldm.server import hosting
from rldm.ui import shell


def main() -> None:
    shell.run(
        {
            "For teachers": [
                shell.page("start", "Start", "home", default=True),
                shell.page("cohort", "Class", "grid_view"),
                shell.page("learner", "Learner", "person"),
                shell.page("questions", "Questions", "quiz"),
                shell.page("reports", "Reports", "print"),
            ],
            "For assessment staff": [
                shell.page("bank", "Item bank", "table_edit"),
                shell.page("raters", "Raters", "groups"),
                shell.page("groups", "Groups", "domain"),
                shell.page("evidence", "Evidence", "fact_check"),
            ],
            "For workshops": [
                shell.page("try_it", "Try it", "tune"),
                shell.page("simulation", "Simulation", "casino"),
                shell.page("guide", "Guide", "menu_book"),
            ],
        }
    )


# Without st.App, a link straight to a page would skip this file.
app = st.App(main, lifespan=hosting.lifespan, middleware=hosting.middleware())
