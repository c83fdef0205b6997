#ifndef POISE_BASE_LIST_H
#define POISE_BASE_LIST_H

typedef struct poise_list {
  const void *items;
  int count;
} poise_list;

#endif
