using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;

public class KeyFilter : IEndpointFilter
{
    public async ValueTask<object> InvokeAsync(EndpointFilterInvocationContext ctx, EndpointFilterDelegate next)
    {
        if (ctx.HttpContext.Request.Headers["X-Key"] != "k") return Results.Unauthorized();
        return await next(ctx);
    }
}

public class KeyedAttribute : Attribute, IAuthorizationFilter
{
    public void OnAuthorization(AuthorizationFilterContext ctx)
    {
        if (ctx.HttpContext.Request.Headers["X-Key"] != "k") ctx.Result = new UnauthorizedResult();
    }
}
