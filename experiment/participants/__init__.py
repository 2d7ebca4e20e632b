"""People at the door and on the stage: who may start, and what their browser is sent."""
