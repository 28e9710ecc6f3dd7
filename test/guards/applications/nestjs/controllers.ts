import {
  BadRequestException,
  Controller,
  Delete,
  Get,
  NotFoundException,
  Param,
  Post,
  Query,
  Req,
  UseGuards,
} from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import { Public, Roles, RolesGuard } from './auth';
const cats: any = { 1: { ownerId: 'ann' } };
@Controller('cats')
export class CatsController {
  @Public() @Get() list() {
    return [];
  }
  @Get(':id') one(@Param('id') id: string, @Req() req: any) {
    if (cats[id].ownerId !== req.user.id) throw new NotFoundException();
    return cats[id];
  }
  @UseGuards(RolesGuard) @Roles('admin') @Delete(':id') remove() {
    return {};
  }
}
@Public()
@Controller()
export class SiteController {
  @Get('health') health() {
    return {};
  }
  @Post('feedback') feedback(@Query('text') text: string) {
    if (!text) throw new BadRequestException();
    return {};
  }
  @UseGuards(AuthGuard('bearer')) @Get('token') token() {
    return {};
  }
  @Roles('admin') @Get('forgot') forgot() {
    return {};
  }
  @UseGuards(RolesGuard) @Get('noroles') noroles() {
    return {};
  }
}
@Public()
@Controller({ path: 'hooks' })
export class HooksController {
  @Get('ping') ping() {
    return {};
  }
  @Post('push') push() {
    return {};
  }
}
