"""The scores in Geng et al.'s tables II, III, IV and VI. Their T5 is CodeT5."""

# BLEU-4, ROUGE-L and METEOR of the draft, then with deletion, attention and random focuses.
_ROWS = """
java codenn 12.71 30.24 11.53  14.96 33.18 13.17  14.46 31.97 12.66  12.80 30.42 11.68
java deepcom 7.85 19.00 7.47  10.06 22.34 9.33  9.24 21.12 8.38  8.03 19.41 7.73
java ast-attendgru 15.83 34.21 13.20  16.74 35.79 13.89  17.12 36.11 14.13  15.91 34.33 13.32
java ncs 25.17 40.97 15.62  26.89 41.85 17.29  26.43 41.69 16.78  25.39 41.16 15.81
java t5 20.31 39.34 15.32  21.52 41.27 16.87  21.38 40.88 16.24  20.46 39.62 15.51
python codenn 13.92 30.89 9.13  15.68 33.12 11.43  14.71 32.64 10.39  14.12 31.02 9.36
python deepcom 8.09 20.02 7.44  10.11 22.87 9.24  9.14 21.45 8.13  8.16 20.21 7.62
python ast-attendgru 16.08 33.97 12.94  16.83 37.92 14.15  17.22 35.29 14.66  16.12 34.28 13.11
python ncs 25.24 38.47 14.96  26.93 39.31 16.37  26.67 39.11 16.01  25.41 38.72 15.32
python t5 20.01 37.89 15.14  21.18 39.11 16.24  20.79 38.79 15.99  20.46 38.21 15.49
"""

PUBLISHED = {
    (language, model, arm): scores[3 * number : 3 * number + 3]
    for language, model, *scores in map(str.split, _ROWS.strip().splitlines())
    for number, arm in enumerate(("draft", "deletion", "attention", "random"))
}
