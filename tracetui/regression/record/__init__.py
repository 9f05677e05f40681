"""Recording a Python agent that was not written to be recorded."""
