from flask import Flask, abort
from flask_login import current_user, login_required

app = Flask(__name__)


@app.delete("/notes/<id>")
@login_required
def delete(id):
    if not current_user.is_admin:
        abort(403)
    return ""
