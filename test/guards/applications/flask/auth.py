from functools import wraps
from flask import abort, g, redirect, url_for


def member_required(view):
    @wraps(view)
    def wrapped(**kwargs):
        if g.get("user") is None:
            return redirect(url_for("login"))
        return view(**kwargs)
    return wrapped


def require_admin():
    if not (g.get("user") and g.user.is_admin):
        abort(403)
