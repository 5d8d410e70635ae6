import streamlit as st

from ui.runtime import server


def main() -> None:
    server.load_pages()
    from ui.page.shell import navigate

    navigate()


if __name__ == "__main__":
    main()  # Streamlit's AppTest runs this file as a script; its server imports it.
else:
    app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
