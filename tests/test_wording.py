from nbgui.wording import shortened_apart


def test_names_that_would_be_cut_alike_keep_their_ends():
    names = ["balance_after_transfer", "balance_after_deposit", "another_long_name", "short"]
    assert shortened_apart(names, 12) == ["balan…ansfer", "balan…eposit", "another_lon…", "short"]
