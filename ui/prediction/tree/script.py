"""What an exported script says of any tree."""

import sklearn

TIES = (
    "# Where two splits are equally good, rounding picks one, and releases of scikit-learn round\n"
    f"# differently. With another release than {sklearn.__version__}, the scores can then differ a little.\n"
)
