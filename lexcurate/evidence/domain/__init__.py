"""The domain classifier behind `--mixed-logs`, which learns without labels which lines are about the lists' subject.

sample.py      a bounded sample of the logs, and which of its lines have names that the lists know, or lack
seeds.py       the lines that are plainly in the domain, and those that are plainly not
classifier.py  a logistic regression on words, learned from those
stage.py       learn it, copy the lines that it keeps, and report the rest; start reading here
"""
