from ui.labs.models.lab import LAB
from ui.page.lab_page import run_lab

if __name__ == "__main__":
    run_lab(LAB)
