"""The parts of the rules lab that need Streamlit or the visitor's session."""
