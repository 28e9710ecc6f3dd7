import { describe, expect, it } from 'vitest';
import { program } from '../support/toolchains.ts';
import { committed, expectStates, prove } from '../support/watched.ts';

const FLASK = {
  'app.py': `import functools
from flask import Flask, abort, request
app = Flask(__name__)

@app.before_request # is unnoticed
def csrf():
    if request.method == "POST" and request.headers.get("X-CSRF") != "ok": # is unnoticed
        abort(403)

def staff_only(view):
    @functools.wraps(view)
    def guarded(**options):
        if request.headers.get("X-Role") != "admin": # is defended
            abort(403)
        request.user = "admin"
        return view(**options)
    return guarded

def check_owner(name):
    if name != request.headers.get("X-User"): # is defended
        abort(403)

@app.post("/refund")
@staff_only # is shadowed
def refund():
    return "refunded"

@app.get("/stats")
@staff_only # is defended
def stats():
    return request.user

@app.get("/me")
@staff_only # is never-refused
def me():
    return request.user

@app.get("/export")
@staff_only # is unreached
def export():
    return "all"

@app.get("/notes/<name>")
def notes(name):
    check_owner(name) # is defended
    return "notes"

if __name__ == "__main__":
    from werkzeug.serving import make_server
    server = make_server("127.0.0.1", 0, app)
    print(server.port, flush=True)
    server.serve_forever()
`,
  'test_app.py': `import http.client, subprocess, sys, unittest
import pytest
from app import app
ADMIN = {"X-Role": "admin"}

def test_non_admin_is_forbidden_to_refund():
    assert app.test_client().post("/refund").status_code == 403

class Stats(unittest.TestCase):
    def test_for_admins_alone(self):
        self.assertEqual(app.test_client().get("/stats", headers=ADMIN).status_code, 200)
        self.assertEqual(app.test_client().get("/stats").status_code, 403)

def test_me():
    assert app.test_client().get("/me", headers=ADMIN).status_code == 200

@pytest.fixture(scope="session")
def port():
    server = subprocess.Popen([sys.executable, "app.py"], stdout=subprocess.PIPE, env={})
    yield int(server.stdout.readline())
    server.kill()

def test_notes_of_another(port):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/notes/alice")
    assert connection.getresponse().status == 403
`,
};

const FASTAPI = {
  'main.py': `from typing import Annotated
from fastapi import Depends, FastAPI, Header, HTTPException
app = FastAPI()

def current_user(x_user: str = Header("")):
    if not x_user: # is defended
        raise HTTPException(401)
    return x_user

CurrentUser = Annotated[str, Depends(current_user)]

@app.get("/a", dependencies=[Depends(current_user)]) # is defended
def a(): return "a"

@app.get("/b")
def b(user: CurrentUser): return user.upper() # is never-refused

@app.get("/c")
async def c(user=Depends(current_user)): return "c" # is defended

@app.get("/d")
def d(user: Annotated[str, Depends(current_user)]): return "d" # is defended

@app.get("/e", dependencies=[Depends(current_user)]) # is defended
def e(): return "e"

def api_key(x_key: str = Header()):
    if x_key != "k": # is unreached
        raise HTTPException(401)

@app.get("/f", dependencies=[Depends(api_key)]) # is defended
def f(): return "f"
`,
  'test_main.py': `import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient
from main import app, current_user
client = TestClient(app)

@pytest.mark.parametrize("path", ["/a", "/c", "/d"])
def test_anonymous(path):
    assert client.get(path).status_code == 401

def test_b():
    assert client.get("/b", headers={"x-user": "u"}).json() == "U"

def test_overridden(monkeypatch):
    monkeypatch.setitem(app.dependency_overrides, current_user, lambda: "o")
    assert client.get("/b").json() == "O"

def test_overridden_to_refuse(monkeypatch):
    def refuse():
        raise HTTPException(401)
    monkeypatch.setitem(app.dependency_overrides, current_user, refuse)
    assert client.get("/e").status_code == 401

def test_without_key():
    assert client.get("/f").status_code == 422
`,
};

const DJANGO = {
  'settings.py': `SECRET_KEY = "test"
ROOT_URLCONF = "urls"
ALLOWED_HOSTS = ["*"]
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware", # is defended
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]} # is defended
`,
  'urls.py': `from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpResponse
from django.urls import path
from django.utils.decorators import method_decorator
from django.views import View
from rest_framework.permissions import IsAdminUser, IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

def plain(request): return HttpResponse()

class Mixed(LoginRequiredMixin, View): # is defended
    def get(self, request): return HttpResponse()

@method_decorator(login_required, name="dispatch") # is defended
class Decorated(View):
    def get(self, request): return HttpResponse()

class Usual(APIView):
    def get(self, request): return Response()

class Either(Usual):
    permission_classes = [IsAdminUser | (IsAuthenticated & IsAdminUser)] # is defended

# Without this line the default refuses the anonymous test all the same.
class Stricter(Usual):
    permission_classes = [IsAdminUser] # is unnoticed

class Repeated(Usual):
    permission_classes = [IsAuthenticated] # is defended

class Unused(Usual):
    permission_classes = [IsAdminUser] # is unreached

urlpatterns = [
    path("plain", plain),
    path("wrapped", login_required(plain)), # is defended
    path("mixed", Mixed.as_view()),
    path("decorated", Decorated.as_view()),
    path("usual", Usual.as_view()),
    path("either", Either.as_view()),
    path("stricter", Stricter.as_view()),
    path("repeated", Repeated.as_view()),
    path("unused", Unused.as_view()),
]
`,
  'conftest.py': 'import os, django\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\ndjango.setup()\n',
  'test_urls.py': `from types import SimpleNamespace
import pytest
from django.test import Client
from rest_framework.test import APIRequestFactory, force_authenticate
from urls import Either

@pytest.mark.parametrize("path", ["/wrapped", "/mixed", "/decorated", "/usual", "/either", "/stricter", "/repeated"])
def test_anonymous(path):
    assert Client().get(path, HTTP_ACCEPT="application/json").status_code in (302, 403)

def test_member_is_no_admin():
    request = APIRequestFactory().get("/either")
    force_authenticate(request, SimpleNamespace(is_authenticated=True, is_staff=False))
    assert Either.as_view()(request).status_code == 403

def test_forged_post():
    assert Client(enforce_csrf_checks=True).post("/plain").status_code == 403
`,
};

describe.skipIf(!program('pytest'))('prove under pytest', () => {
  it.each([
    ['Flask, with a server that the suite starts', FLASK, []],
    ['Flask, with xdist', FLASK, ['--', 'pytest', '-n', '2']],
    ['FastAPI', FASTAPI, []],
    ['Django and its REST framework', DJANGO, []],
  ])('gives each guard its state in %s', async (_, files, args) => {
    const project = await committed(files);
    const { code, output } = await prove(project, ...args);
    expectStates(project, output);
    expect(code, output).toBe(0);
    expect((await project.run('grep', ['-rl', '_methodatlas', '.', '--exclude-dir=reports'])).stdout).toBe('');
  });

  it('counts a server that the command starts beside the tests', async () => {
    const project = await committed({
      'server.py': `from http.server import BaseHTTPRequestHandler, HTTPServer
class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers.get("role") != "admin": # is defended
            return self.send_error(403)
        self.send_error(418)
server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
`,
      'test_server.py': `import http.client, os
def test_says_no():
    connection = http.client.HTTPConnection("127.0.0.1", int(os.environ["PORT"]))
    connection.request("GET", "/")
    assert connection.getresponse().status == 403
`,
    });
    const script =
      'rm -f ../port; python3 server.py > ../port & until [ -s ../port ]; do sleep 0.1; done; PORT=$(cat ../port) pytest; kill $!';
    expectStates(project, (await prove(project, '--', 'sh', '-c', script)).output);
  });
});
