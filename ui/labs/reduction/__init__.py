"""The reduction lab's controls, tabs and exports."""
