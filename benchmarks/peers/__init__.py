"""Idiomine beside Label Studio and Potato, on the same lines with two annotators."""
