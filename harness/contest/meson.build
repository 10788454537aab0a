contests = judging
