"""One folder for each lab: its declaration, algorithms, figures, tabs, export and theory."""
