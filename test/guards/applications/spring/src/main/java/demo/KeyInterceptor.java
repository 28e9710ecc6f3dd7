package demo;

import jakarta.servlet.http.*;
import org.springframework.web.servlet.HandlerInterceptor;

public class KeyInterceptor implements HandlerInterceptor {
  @Override
  public boolean preHandle(HttpServletRequest req, HttpServletResponse res, Object handler) {
    if (!"k".equals(req.getHeader("X-Key"))) { res.setStatus(401); return false; }
    return true;
  }
}
