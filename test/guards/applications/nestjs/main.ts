import { MiddlewareConsumer, Module, NestModule, RequestMethod } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { KeyMiddleware, SessionGuard } from './auth';
import { CatsController, HooksController, SiteController } from './controllers';
@Module({
  controllers: [CatsController, SiteController, HooksController],
  providers: [{ provide: APP_GUARD, useClass: SessionGuard }],
})
export class AppModule implements NestModule {
  configure(consumer: MiddlewareConsumer) {
    consumer.apply(KeyMiddleware).exclude({ path: 'hooks/ping', method: RequestMethod.GET }).forRoutes(HooksController);
  }
}
export async function create() {
  const app = await NestFactory.create(AppModule, { logger: false });
  app.setGlobalPrefix('api', { exclude: ['health'] });
  return app;
}
