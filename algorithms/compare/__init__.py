"""The winner of a comparison, and the rows or rules on which its results disagree."""
