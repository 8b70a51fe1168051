"""Who is signed in, and signing out."""

import streamlit as st

from rldm.server import hosting
from rldm.ui import widgets

# Once the gate refuses a tab, it must not go on showing learners.
WATCH = """
window.signInWatch ??= setInterval(async () => {
  const answer = await fetch("/_stcore/health").catch(() => null);
  if (answer?.status === 401) location.replace("/signed-out");
}, 2000);
"""


def show() -> None:
    if school := hosting.school():
        st.caption(widgets.plain(hosting.person()))
        if st.button("Sign out", icon=":material/logout:"):
            school.record(hosting.person(), "signed out")
            school.sign_ins.end(str(st.user["sign_in"]))
