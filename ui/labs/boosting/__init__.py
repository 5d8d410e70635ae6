"""The parts of the boosting lab that need Streamlit."""
