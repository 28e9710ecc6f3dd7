from fastapi import APIRouter, Depends, FastAPI, Request, Security
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBasic
import items
from auth import api_key
app = FastAPI(openapi_url=None)
stats = APIRouter()

@stats.get("/stats")
def get_stats(): return {}

app.include_router(items.router, prefix="/v1")
app.include_router(stats, prefix="/admin", dependencies=[Depends(api_key)])
app.include_router(stats, prefix="/public")

@app.middleware("http")
async def internal(request: Request, call_next):
    if request.url.path.startswith("/internal") and request.headers.get("authorization") != "k":
        return JSONResponse({}, status_code=401)
    return await call_next(request)

@app.get("/internal/jobs")
def jobs(): return {}

@app.get("/health")
def health(): return {}

@app.api_route("/me", methods=["GET", "PUT"])
def me(credentials=Security(HTTPBasic())): return {}

partner = FastAPI(openapi_url=None, dependencies=[Depends(api_key)])
docs = FastAPI(openapi_url=None)

@partner.get("/orders")
def orders(): return {}

@docs.get("/index")
def docs_index(): return {}

partner.mount("/docs", docs)
app.mount("/partner", partner)
