from fastapi import APIRouter, Depends, HTTPException
from auth import CurrentUser, api_key, optional_user, paging
router = APIRouter(prefix="/items")
ITEMS = {}

@router.get("/")
def index(limit=Depends(paging), user=Depends(optional_user)): return []

@router.get("/{item_id}")
def read(item_id: int, user: CurrentUser):
    if ITEMS[item_id]["owner_id"] != user["id"]:
        raise HTTPException(404)
    return {}

@router.delete("/{item_id}", dependencies=[Depends(api_key)])
def remove(item_id: int): return {}
