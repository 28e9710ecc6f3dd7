from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.utils.decorators import method_decorator
from django.views import View
from rest_framework import viewsets
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.response import Response
from rest_framework.views import APIView
from perms import IsStaff
NOTES = {}

def feedback(request):
    if "text" not in request.GET:
        return HttpResponseBadRequest()
    return HttpResponse()

@login_required
def note(request, pk):
    if NOTES[pk].owner != request.user:
        raise Http404
    return HttpResponse()

class Good(LoginRequiredMixin, View):
    def get(self, request): return HttpResponse()

class WrongOrder(View, LoginRequiredMixin):
    def get(self, request): return HttpResponse()

@method_decorator(login_required, name="post")
class Comments(View):
    def get(self, request): return HttpResponse()
    def post(self, request): return HttpResponse()

class Books(viewsets.ViewSet):
    permission_classes = [IsStaff]
    def list(self, request): return Response()
    def destroy(self, request, pk): return Response()
    @action(detail=False, permission_classes=[AllowAny])
    def top_ten(self, request): return Response()

class Users(viewsets.ViewSet):
    def get_permissions(self):
        if self.action == "create":
            return [AllowAny()]
        return [IsStaff()]
    def list(self, request): return Response()
    def create(self, request): return Response()

class Wiki(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]
    def get(self, request): return Response()
    def post(self, request): return Response()

@api_view(["GET"])
def me(request): return Response()

@api_view(["GET"])
@permission_classes([])
def health(request): return Response()
