"""The parts of the network lab that need Streamlit."""
