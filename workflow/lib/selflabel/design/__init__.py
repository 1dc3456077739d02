"""Experimental design: which rows a learner starts from and is tested on."""
