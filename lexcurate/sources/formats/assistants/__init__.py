"""The entity files and example utterances of voice assistants and chatbots.

rasa.py        Rasa's training data
"""
