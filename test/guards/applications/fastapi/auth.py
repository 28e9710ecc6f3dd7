from typing import Annotated
from fastapi import Depends, Header, HTTPException, status
from fastapi.security import OAuth2PasswordBearer
oauth2 = OAuth2PasswordBearer(tokenUrl="token")
maybe = OAuth2PasswordBearer(tokenUrl="token", auto_error=False)

def current_user(token: Annotated[str, Depends(oauth2)]):
    return {"id": token}

def optional_user(token: Annotated[str | None, Depends(maybe)]):
    return token and {"id": token}

def api_key(x_key: Annotated[str | None, Header()] = None):
    if x_key != "k":
        raise HTTPException(status_code=status.HTTP_403_FORBIDDEN)

def paging(limit: int = 10):
    if limit > 100:
        raise HTTPException(400, "limit")
    return limit

CurrentUser = Annotated[dict, Depends(current_user)]
