"""The one place that reads text: Markdown, sentences, words, negation and ids."""
