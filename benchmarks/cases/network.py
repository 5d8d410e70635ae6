from benchmarks.cases.boosting import table
from benchmarks.timing import Case

NETWORK = "hidden_layer_sizes=6,4&learning_rate=0.01"
MOONS = f"network?dataset=moons&n_samples=1000&noise=0.15&epochs=100&{NETWORK}"

CASES = [
    Case("`epochs`, 1,000 points, 100 epochs", MOONS, "epochs", (0.02, 0.3)),
    Case("`learning_rate`, 1,000 points, 100 epochs", MOONS, "learning_rate", (0.3, 0.5)),
    Case(
        "`epochs`, upload of 20,000 x 10",
        f"network?dataset=upload&target=y&epochs=20&{NETWORK}",
        "epochs",
        (0.01, 0.05),
        upload=table,
        moves=3,
    ),
]
