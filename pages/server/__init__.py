"""The HTTP side of the app: the routes beside Streamlit, and the state that they share."""
