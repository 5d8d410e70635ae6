"""The parts of the clustering lab that need Streamlit or the visitor's session."""
