from flask import Flask
from flask_login import LoginManager, login_required
from views import Profile, admin, notes, team

def create_app():
    app = Flask(__name__, static_folder=None)
    app.secret_key = "s"
    LoginManager(app).user_loader(lambda id: None)
    app.register_blueprint(notes, url_prefix="/notes")
    app.register_blueprint(admin)
    app.register_blueprint(team, url_prefix="/team")
    app.add_url_rule("/profile", view_func=Profile.as_view("profile"))

    @app.route("/login")
    def login(): return {}

    @app.route("/settings", methods=["GET", "OPTIONS"])
    @login_required
    def settings(): return {}
    return app
