"""The zip for Windows without Python: building it on Linux, and checking it under Wine."""
