"""What a student reads and presses in the lesson bar."""


def bar(lab):
    return " ".join(each.value for each in lab.app.main.markdown).replace("\\", "")


def press(lab, key):
    lab.app.button(key).click()
    return lab.run()
