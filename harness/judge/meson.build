judging = measuring
