"""The course as a learner gets it: their own copy, Colab, the browser and slides."""
