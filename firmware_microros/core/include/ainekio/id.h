/* The host's name for a command or a request. The body only compares it and hands it back. */
#ifndef AINEKIO_ID_H
#define AINEKIO_ID_H

enum {
    AK_ID_MAX = 64
};

typedef struct {
    char text[AK_ID_MAX + 1]; /* Always terminated. */
} ak_id;

#endif
