"""From a pretrained model's files to a model. An absent setting has the default of transformers."""
