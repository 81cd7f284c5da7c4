from pi_app.session.listeners import Listeners


def test_a_listener_that_raises_is_logged_and_does_not_silence_the_rest(caplog):
    heard, listeners = [], Listeners()
    listeners.add(lambda news: heard.append(("before", news)))
    listeners.add(lambda news: 1 / 0)
    listeners.add(lambda news: heard.append(("after", news)))
    listeners.notify(7)
    assert heard == [("before", 7), ("after", 7)]
    assert "ZeroDivisionError" in caplog.text
