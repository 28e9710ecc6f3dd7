from flask import Blueprint, abort, g, request
from flask.views import MethodView
from flask_login import login_required
from auth import member_required, require_admin

notes = Blueprint("notes", __name__, url_prefix="/unused")
admin = Blueprint("admin", __name__, url_prefix="/admin")
reports = Blueprint("reports", __name__, url_prefix="/reports")
team = Blueprint("team", __name__)
admin.before_request(require_admin)
admin.register_blueprint(reports)
NOTES = {}

@reports.get("/daily")
def daily(): return {}

@notes.route("/<int:id>", methods=["GET", "PUT"])
@member_required
def note(id):
    item = NOTES[id]
    if item.owner_id != g.user.id:
        abort(404)
    return {}

@login_required
@notes.get("/export")
def export(): return {}

@notes.post("/feedback")
def feedback():
    if not request.form.get("text"):
        abort(400)
    return {}

@team.before_request
def members_only():
    if request.endpoint == "team.logo":
        return None
    if g.get("user") is None:
        abort(401)

@team.get("/logo")
def logo(): return {}

@team.get("/members")
def members(): return {}

class Profile(MethodView):
    decorators = [login_required]
    def get(self): return {}
    def post(self): return {}
