from django.contrib.auth.decorators import login_required
from django.urls import include, path
from rest_framework.routers import SimpleRouter
import views
router = SimpleRouter()
router.register("books", views.Books, basename="book")
router.register("users", views.Users, basename="user")
urlpatterns = [
    path("feedback/", views.feedback),
    path("staff-feedback/", login_required(views.feedback)),
    path("notes/<int:pk>/", views.note),
    path("good/", views.Good.as_view()),
    path("wrong/", views.WrongOrder.as_view()),
    path("comments/", views.Comments.as_view()),
    path("api/", include(router.urls)),
    path("api/", include([path("wiki/", views.Wiki.as_view()), path("me/", views.me), path("health/", views.health)])),
]
