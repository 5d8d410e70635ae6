import streamlit as st
from starlette.middleware import Middleware

from ui.runtime import server
from ui.runtime.static_files import serve_files


def main() -> None:
    server.load_pages()
    from ui.page.shell import navigate

    navigate()


if __name__ == "__main__":
    main()  # Streamlit's AppTest runs this file as a script; its server imports it.
else:
    app = st.App(
        main, routes=server.routes(), middleware=[Middleware(serve_files)], lifespan=server.lifespan
    )
